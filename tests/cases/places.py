from cases import POSTS

CASES = {
    # In so small a sample the match has five posts an hour.
    "events": {"INPUT": POSTS, "CELL_POSTS": 4},
    "sentiment": {"INPUT": POSTS},
    "itinerary": {"INPUT": POSTS},
}
