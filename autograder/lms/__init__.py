"""Each learning management system's downloads and uploads, and plain folders."""
