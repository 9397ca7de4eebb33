//! Statistics over the repeats of one measurement.

use std::fmt;

/// One value per repeat, in order. It is never empty.
pub struct Sample(Vec<f64>);

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl Sample {
    pub fn median(&self) -> f64 {
        let sorted = self.to_sorted();
        f64::midpoint(sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2])
    }

    /// Divides the values of each repeat. Runs that are close in time see the same machine load, which then cancels.
    pub fn divide_by(&self, divisor: &Self) -> Self {
        self.0.iter().zip(&divisor.0).map(|(value, divisor)| value / divisor).collect()
    }

    /// Computes the geometric mean of `samples` within each repeat. `samples` must not be empty.
    pub fn from_geometric_mean(samples: &[Self]) -> Self {
        let log_sum = |repeat: usize| samples.iter().map(|sample| sample.0[repeat].ln()).sum::<f64>();
        (0..samples[0].0.len()).map(|repeat| (log_sum(repeat) / samples.len() as f64).exp()).collect()
    }

    /// Formats the median and the range with two decimals.
    pub fn format_ratio(&self) -> String {
        let (min, max) = self.range();
        format!("{:.2} ({min:.2}–{max:.2})", self.median())
    }

    fn range(&self) -> (f64, f64) {
        let sorted = self.to_sorted();
        (sorted[0], sorted[sorted.len() - 1])
    }

    fn to_sorted(&self) -> Vec<f64> {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted
    }
}

/// Formats the median to three significant digits, and half the range as a percentage of the median.
impl fmt::Display for Sample {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (median, (min, max)) = (self.median(), self.range());
        let decimals = (2.0 - median.log10().floor()).clamp(0.0, 9.0) as usize;
        write!(formatter, "{median:.decimals$} ±{:.0}%", 50.0 * (max - min) / median)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_pair_the_repeats() {
        let ratio = Sample(vec![2.0, 30.0, 4.0]).divide_by(&Sample(vec![1.0, 10.0, 4.0]));
        assert_eq!(ratio.format_ratio(), "2.00 (1.00–3.00)");
    }

    #[test]
    fn the_geometric_mean_is_taken_in_each_repeat() {
        let mean = Sample::from_geometric_mean(&[Sample(vec![1.0, 2.0]), Sample(vec![4.0, 8.0])]);
        assert_eq!(mean.format_ratio(), "3.00 (2.00–4.00)");
    }

    #[test]
    fn small_times_keep_three_digits() {
        assert_eq!(Sample(vec![0.0036, 0.004, 0.0044]).to_string(), "0.00400 ±10%");
    }
}
