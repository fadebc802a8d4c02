"""The routes by which a served page saves in place, finishes, exports, and plays any format."""
