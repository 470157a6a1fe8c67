"""The page and the JSON API. Shows views and sends commands; decides nothing."""
