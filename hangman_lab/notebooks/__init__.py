"""The rules for finding and running a student's answers, which the notebooks and the grader share.

`saved` reads notebook files, `statements` splits their cells, and `program` runs the statements in
order, with `magics` standing in for IPython. docs/running.md gives the rules.
"""
