weald_add_plugin(codec-wavelet wavelet.cpp bases.cpp transform.cpp compressor.cpp)
