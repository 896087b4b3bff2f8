"""Text processing that several stages share: markup, lexing, spelling, stemming and word lists."""
