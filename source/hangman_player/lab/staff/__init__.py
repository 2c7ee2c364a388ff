"""What only the instructor's commands use. This folder isn't handed out."""
