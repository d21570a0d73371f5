"""Search over the stories of finished runs. The package is not named `search`, which is the public function."""
