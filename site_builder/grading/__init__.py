"""`qlab grade`: finds the handed-in files, marks them again from scratch, and writes the sheet."""
