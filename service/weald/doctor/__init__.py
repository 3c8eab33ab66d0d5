"""`weald doctor`: tries each part of an installation, and says what to fix."""
