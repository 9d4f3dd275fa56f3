"""What a reader is asked to do, besides problems and code: quizzes, tasks in the lab, homework."""
