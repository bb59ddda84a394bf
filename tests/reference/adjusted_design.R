# The figures of tests/core/regression/adjusted_design_test.cpp: trials of patients with covariates, each look refitted.
# It needs no package, and takes about six minutes. Name some cases as arguments to run only those.
# Every design has two looks. The first stops at a posterior probability of at least 0.995 or below 0.6, and the last asks 0.975.

# A model has a start, and gives at a point the log posterior's gradient and information, and at the columns of a matrix
# its height. The arm's coefficient comes first.
with_priors <- function(sd, start, expand, height) list(
  start = start,
  expand = function(p) with(expand(p), list(gradient = gradient - p / sd^2, information = information + diag(1 / sd^2))),
  height = function(p) height(p) - colSums((p / sd)^2) / 2)
prior_sds <- function(x) c(2, rep(2.5, ncol(x) - 1))

logistic <- function(x, y) {
  sd <- c(prior_sds(x), 10)
  x <- cbind(x, 1)
  with_priors(sd, c(rep(0, ncol(x) - 1), qlogis((sum(y) + 0.5) / (length(y) + 1))), function(p) {
    risk <- plogis(drop(x %*% p))
    list(gradient = drop((y - risk) %*% x), information = crossprod(x * sqrt(risk * (1 - risk))))
  }, function(p) drop(y %*% x %*% p) - colSums(log1p(exp(x %*% p))))
}

# In the splits' log odds, where the Dirichlet prior is a row at zero in each level, times a Jacobian.
proportional_odds <- function(x, y, levels) {
  own <- seq_len(ncol(x))
  weight <- c(rep(1, length(y)), rep(1 / levels - 1, levels))
  y <- c(y, seq_len(levels))
  x <- rbind(x, matrix(0, levels, ncol(x)))
  upper <- cbind(-x, diag(levels)[y, -levels])
  lower <- cbind(-x, diag(levels)[y, -1])
  ends <- function(p) list(high = plogis(upper %*% p + 99 * (y == levels)), low = plogis(lower %*% p - 99 * (y == 1)))
  start <- c(0 * own, qlogis(cumsum(tabulate(y))[-levels] / length(y)))
  with_priors(c(prior_sds(x), rep(Inf, levels - 1)), start, function(p) with(lapply(ends(p), drop), {
    slopes <- (upper * high * (1 - high) - lower * low * (1 - low)) / (high - low)
    bend <- function(rows, at) crossprod(rows, rows * weight * at * (1 - at) * (1 - 2 * at) / (high - low))
    split <- plogis(p[-own])
    list(gradient = drop(weight %*% slopes) + c(0 * own, 1 - 2 * split),
         information = crossprod(slopes, slopes * weight) - bend(upper, high) + bend(lower, low) + diag(c(0 * own, 2 * split * (1 - split))))
  }), function(p) with(ends(p), colSums(weight * log(pmax(high - low, 1e-300))) + colSums(dlogis(p[-own, ], log = TRUE)) +
                         ifelse(colSums(high <= low) > 0, -Inf, 0)))
}

cox <- function(x, time, event) {
  at_risk <- 1 * outer(time[event], time, "<=")
  with_priors(prior_sds(x), rep(0, ncol(x)), function(p) {
    hazard <- exp(drop(x %*% p))
    total <- drop(at_risk %*% hazard)
    expected <- hazard * drop((1 / total) %*% at_risk)
    list(gradient = drop((event - expected) %*% x), information = crossprod(x * sqrt(expected)) - crossprod(at_risk %*% (x * hazard) / total))
  }, function(p) drop(event %*% x %*% p) - colSums(log(at_risk %*% exp(x %*% p))))
}

# The posterior probability that `excess` is positive. Near a threshold it is found by importance sampling, from ever more draws
# while it is in doubt.
probability <- function(model, thresholds, excess) {
  p <- model$start
  repeat {
    there <- model$expand(p)
    root <- chol(there$information)
    step <- backsolve(root, backsolve(root, there$gradient, transpose = TRUE))
    p <- p + step / max(1, abs(step))
    if (sum(step * there$gradient) < 1e-3) break
  }
  axes <- backsolve(root, diag(length(p)))
  sides <- excess(p + cbind(0, axes, -axes))
  slope <- (sides[1 + seq_along(p)] - sides[-seq_len(1 + length(p))]) / 2
  wald <- sides[1] / sqrt(sum(slope^2))
  along <- slope / sqrt(sum(slope^2))
  if (all(abs(qnorm(thresholds) - wald * model$stretch) > model$doubt * (1 + 2 * abs(wald)))) return(pnorm(wald))
  sums <- c(0, 0)
  for (pairs in c(50, 350)) {
    z <- matrix(rnorm(pairs * length(p)), length(p))
    # Along the excess the draws are evenly spaced and wide, which serves its tails.
    score <- 1.8 * qnorm((seq_len(pairs) - runif(1)) / (2 * pairs))
    z <- (z - outer(along, drop(along %*% z))) * (1 + model$doubt)
    depth <- colSums(z^2) / (2 * (1 + model$doubt)^2) + (score / 1.8)^2 / 2
    z <- z + outer(along, score)
    points <- p + axes %*% cbind(z, -z)
    weights <- exp(model$height(points) - model$height(cbind(p, p))[1] + depth)
    sums <- sums + c(sum(weights[excess(points) > 0]), sum(weights))
    if (all(abs(qnorm(thresholds) - qnorm(sums[1] / sums[2])) > 2.5 * model$doubt)) break
  }
  sums[1] / sums[2]
}

prognoses <- qnorm(ppoints(4000))
splits_of <- function(shares, slope) sapply(head(cumsum(shares), -1), function(share)
  uniroot(function(split) mean(plogis(split - slope * prognoses)) - share, c(-40, 40), tol = 1e-9)$root)
# At which the first covariate explains this share of the variance of the ranks.
slope_of <- function(shares, explained) uniroot(function(slope) {
  ranks <- cumsum(shares) - shares / 2 - 0.5
  chances <- diff(t(cbind(0, plogis(outer(-slope * prognoses, splits_of(shares, slope), "+")), 1)))
  mean((ranks %*% chances)^2) / sum(shares * ranks^2) - explained
}, c(0.01, 10), tol = 1e-7)$root

covariates <- function(patients, count) matrix(rnorm(patients * count), patients)
columns <- function(arm, x) {
  x <- x - rep(colMeans(x), each = nrow(x))
  cbind(arm - 0.5, x / rep(sqrt(colSums(x^2) / (nrow(x) - 1)), each = nrow(x)))
}
# How far Wald's score may mislead. With few events it is too small for a coefficient, and too large for a margin.
doubting <- function(model, count, events, margin = NULL) {
  doubt <- 0.02 + (count + 2) / (4 * events + 20) / 2
  c(model, doubt = doubt, stretch = 1 + (if (is.null(margin)) 1.5 else -1.5) * doubt)
}

# Each of these gives a function that draws a trial, which gives the probability at a look.
on_scale <- function(half, count, shares, explained, treated, margin = NULL, side = 1) {
  slope <- slope_of(if (length(shares) == 2) (shares + c(1 - treated, treated)) / 2 else shares, explained)
  control <- splits_of(shares, slope)
  first <- if (length(shares) == 2) splits_of(c(1 - treated, treated), slope) else control - log(treated)
  arm <- rep(1:0, 2 * half)
  function() {
    x <- covariates(4 * half, count)
    latent <- slope * x[, 1] + rlogis(4 * half)
    y <- ifelse(arm == 1, findInterval(latent, first), findInterval(latent, control))
    function(look, thresholds) {
      seen <- seq_len(2 * half * look)
      own <- columns(arm[seen], x[seen, , drop = FALSE])
      model <- if (length(shares) == 2) logistic(own, y[seen]) else proportional_odds(own, y[seen] + 1, length(shares))
      excess <- if (is.null(margin)) function(p) side * p[1, ] else function(p) {
        odds <- exp(cbind(own[, -1], 1) %*% p[-1, ])
        ratio <- rep(exp(p[1, ] / 2), each = nrow(odds))
        margin - colMeans(ratio / (ratio + odds) - 1 / (1 + odds * ratio))
      }
      probability(doubting(model, count, length(seen) - max(tabulate(y[seen] + 1)), margin), thresholds, excess)
    }
  }
}

# Three times `half` patients enter at `half` / 6 a month, and the control's median is 12 months.
in_time <- function(half, count, ratio) function() {
  arm <- rep_len(1:0, 3 * half)
  x <- covariates(3 * half, count)
  entry <- cumsum(rexp(3 * half, half / 6))
  time <- rexp(3 * half, log(2) / 12 * ratio^arm)
  function(look, thresholds) {
    date <- sort(entry + time)[half * look]
    seen <- entry < date
    model <- cox(columns(arm[seen], x[seen, , drop = FALSE]), pmin(time, date - entry)[seen], (entry + time <= date)[seen])
    probability(doubting(model, count, half * look), thresholds, function(p) -p[1, ])
  }
}

# The outcome's standard deviation is 1 before adjustment, and the posterior is Student's.
measured <- function(half, count, explained, difference) function() {
  arm <- rep(1:0, 2 * half)
  x <- covariates(4 * half, count)
  y <- difference * arm + sqrt(explained) * x[, 1] + sqrt(1 - explained) * rnorm(4 * half)
  function(look, thresholds) {
    seen <- seq_len(2 * half * look)
    fit <- .lm.fit(cbind(1, x, arm)[seen, ], y[seen])
    df <- length(seen) - count - 2
    pt(fit$coefficients[count + 2] * abs(fit$qr[count + 2, count + 2]) / sqrt(sum(fit$residuals^2) / df), df)
  }
}

scale <- c(0.3, 0.25, 0.25, 0.2)
cases <- list(
  many_null = list(30000, on_scale(40, 8, c(0.7, 0.3), 0.25, 0.3)),
  rare_power = list(15000, on_scale(150, 1, c(0.94, 0.06), 0.2, 0.02, side = -1)),
  margin_power = list(10000, on_scale(50, 3, c(0.9, 0.1), 0.2, 0.11, margin = 0.1)),
  ordinal_null = list(15000, on_scale(30, 12, scale, 0.25, 1)),
  cox_null = list(15000, in_time(40, 8, 1)),
  linear_null = list(100000, measured(20, 12, 0.4, 0)),
  linear_power = list(40000, measured(20, 12, 0.4, 0.5)),
  # Just large enough to be simulated without refitting.
  large_null = list(30000, on_scale(92, 1, c(0.7, 0.3), 0.3, 0.3)),
  large_power = list(20000, on_scale(92, 1, c(0.7, 0.3), 0.3, 0.41)),
  large_ordinal_power = list(10000, on_scale(72, 4, scale, 0.3, 1.75)),
  large_linear_power = list(60000, measured(30, 4, 0.4, 0.37)),
  large_cox_power = list(8000, in_time(100, 4, 0.69)))
for (name in if (length(commandArgs(TRUE))) commandArgs(TRUE) else names(cases)) {
  set.seed(1)
  trials <- as.integer(Sys.getenv("TRIALS", cases[[name]][[1]]))
  success <- mean(replicate(trials, {
    at <- cases[[name]][[2]]()
    early <- at(1, c(0.6, 0.995))
    early >= 0.995 || (early >= 0.6 && at(2, 0.975) >= 0.975)
  }))
  cat(sprintf("%s: %.4f of %d trials\n", name, success, trials))
}
