"""Cards, shoes and hands, for the games that are dealt."""
