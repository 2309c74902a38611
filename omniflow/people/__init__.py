"""Bodies, clothes, hair and props."""
