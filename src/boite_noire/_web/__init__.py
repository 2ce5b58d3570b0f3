"""The web page and its server. The page draws what it is sent; the rules stay on this side."""
