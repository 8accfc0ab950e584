"""A data set to deposit: its files, and the report that anyone can make from them again."""
