"""Importing this saves a test process two seconds.

nbformat imports jsonschema, which builds a grammar of web addresses if it can import this optional
package. No notebook's schema has such an address.
"""

import sys

sys.modules.setdefault("rfc3987_syntax", None)
