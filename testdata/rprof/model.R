# The program behind the profiles in this folder.
spin <- function(n) {
  total <- 0
  for (i in seq_len(n)) total <- total + sqrt(i)
  total
}

grow <- function(n) {
  kept <- c()
  for (i in seq_len(n)) kept <- c(kept, i)
  kept
}

run <- function() {
  spin(4e6)
  grow(12000)
}

record <- function(file, ...) {
  Rprof(file, interval = 0.01, ...)
  run()
  Rprof(NULL)
}
