# The reference values of several arms and of a design across endpoints in resources/reference-values.json.

# The example esett: each arm's chance of having the highest rate, under uniform priors.
n <- c(145, 118, 121)
events <- c(68, 53, 56)
best <- sapply(1:3, function(arm) {
  others_below <- function(p) Reduce(`*`, lapply(setdiff(1:3, arm), function(i) pbeta(p, events[i] + 1, n[i] - events[i] + 1)))
  integrate(function(p) dbeta(p, events[arm] + 1, n[arm] - events[arm] + 1) * others_below(p), 0, 1, rel.tol = 1e-12)$value
})
print(best, digits = 10)

# The example response-toxicity: the chance of each count of responses (rows) and toxicities, a patient at a time.
response_with_toxicity <- function(response, toxicity, both) {
  looks <- seq(10, 40, 5)
  thresholds <- c(0.157, 0.237, 0.318, 0.399, 0.481, 0.563, 0.645)
  mass <- matrix(1)
  size <- 0
  for (patients in 1:40) {
    size <- size + sum(mass)
    shifted <- function(down, right) {
      grown <- matrix(0, patients + 1, patients + 1)
      grown[1:patients + down, 1:patients + right] <- mass
      grown
    }
    mass <- both * shifted(1, 1) + (response - both) * shifted(1, 0) + (toxicity - both) * shifted(0, 1) +
      (1 - response - toxicity + both) * shifted(0, 0)
    for (threshold in thresholds[looks == patients]) {
      active <- pbeta(0.45, 0.45 + 0:patients, 0.55 + patients:0, lower.tail = FALSE)
      safe <- pbeta(0.3, 0.3 + 0:patients, 0.7 + patients:0)
      mass <- mass * outer(active >= threshold, safe >= threshold)
    }
  }
  c(success = sum(mass), size = size)
}
print(rbind(response_with_toxicity(0.45, 0.3, 0.15), response_with_toxicity(0.6, 0.2, 0.18)), digits = 10)
