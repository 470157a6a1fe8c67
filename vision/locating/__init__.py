"""Where each zone lies in a picture."""
