"""Each game's rules, the referee, the opponent and the journal. No pictures, pins or pages."""
