weald_add_plugin(checkpoint-buddy buddy.cpp LIBRARIES weald_shards)
