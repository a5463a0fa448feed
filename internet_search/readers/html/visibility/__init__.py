"""What a visitor can see: content that scripts would reveal is put in place, and what stays invisible is removed."""
