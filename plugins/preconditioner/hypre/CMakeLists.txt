find_path(HYPRE_INCLUDE_DIR HYPRE_parcsr_ls.h PATH_SUFFIXES hypre)
find_library(HYPRE_LIBRARY HYPRE)
if(HYPRE_INCLUDE_DIR AND HYPRE_LIBRARY)
  weald_add_plugin(preconditioner-hypre hypre.cpp settings.cpp
    LIBRARIES ${HYPRE_LIBRARY} MPI::MPI_CXX)
  target_include_directories(preconditioner-hypre SYSTEM PRIVATE ${HYPRE_INCLUDE_DIR})
else()
  weald_omit_plugin(preconditioner-hypre preconditioner hypre libhypre-dev)
endif()
