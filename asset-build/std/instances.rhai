// A stock script.
