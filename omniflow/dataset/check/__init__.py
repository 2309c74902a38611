"""`omniflow check`: are all the files there and unchanged, and do the labels agree with one another?"""
