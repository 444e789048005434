"""The demo's holdings, saved again in other forms, give the same table and the same answers."""
