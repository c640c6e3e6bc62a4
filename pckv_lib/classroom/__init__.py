"""What turns the library into a course, in five folders.

`widgets` draws, `exercises` checks answers, `course` finds and builds lessons, `marking` works
with nbgrader, and `phones` serves the survey. The modules beside them are the ones that users'
notebooks and configuration files name, and the command line.
"""
