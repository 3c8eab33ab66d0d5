weald_add_plugin(checkpoint-disk disk.cpp encoded_data.cpp shelf.cpp)
