"""The dependency parser and the constituency parser."""
