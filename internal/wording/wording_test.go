package wording

import "testing"

func TestSeconds(t *testing.T) {
	for seconds, want := range map[float64]string{0.04: "0.0 s", 59.6: "1 min 0 s", 3599.7: "1 h 0 min", 200000: "2.3 days", 1e12: "31688.1 years"} {
		if got := Seconds(seconds); got != want {
			t.Errorf("%v: got %q, want %q", seconds, got, want)
		}
	}
}
