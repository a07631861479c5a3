"""The report: what it says (`sections`), how it looks (`html`, `figures`) and its files (`downloads`)."""
