"""Demo studies: a drawn booklet, with simulated raters and participants."""
