package aggregator

import (
	"math/big"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/store"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		why                  string
		answers, live, avoid string // an answer is a host's letter and a subtotal's digit
		verdicts             string
	}{
		{"one answer stands", "a1", "a b", "a", "accepted"},
		{"a second one agrees", "a1 b1", "a b", "", "accepted agrees"},
		{"two that differ go to a third host", "a1 b2", "a b c", "a b", "disputed disputed"},
		{"the third host decides", "a1 b2 c2", "a b c", "", "outvoted accepted agrees"},
		{"either way", "a1 b2 c1", "a b c", "", "accepted outvoted agrees"},
		{"a lone machine recounts", "a1 a2 a2", "", "a", "outvoted accepted agrees"},
		{"a host cannot outshout a live one", "a1 b2 a1", "a b", "a", "disputed disputed disputed"},
		{"but can one that has gone", "a1 b2 b2", "b", "a b", "outvoted accepted agrees"},
		{"or one that contradicts itself", "a1 b2 a3 b2", "a b", "", "outvoted accepted outvoted agrees"},
		{"two stubborn hosts settle nothing", "a1 b2 a1 b2 a1", "a b", "a", "disputed disputed disputed disputed disputed"},
		{"more hosts beat more counts", "a1 a1 a1 b2 c2", "a b c", "a", "outvoted outvoted outvoted accepted agrees"},
		{"a late dissent brings a further count", "a1 b1 c2", "", "a b c", "disputed disputed disputed"},
	} {
		var answers []store.Answer
		for _, text := range strings.Fields(c.answers) {
			answers = append(answers, store.Answer{Host: text[:1], Subtotal: big.NewInt(int64(text[1] - '0'))})
		}
		outcome := judge(answers, strings.Fields(c.live))
		var verdicts []string
		for _, answer := range answers {
			verdicts = append(verdicts, string(answer.Verdict))
		}
		if got, avoid := strings.Join(verdicts, " "), strings.Join(outcome.avoid, " "); got != c.verdicts || avoid != c.avoid {
			t.Errorf("%s: got %q avoiding %q, want %q avoiding %q", c.why, got, avoid, c.verdicts, c.avoid)
		}
	}
}

func TestRedundancyPicksItsFraction(t *testing.T) {
	for fraction, want := range map[float64]int{0: 0, 0.0001: 1, 0.1: 100, 0.333: 333, 1: 1000} {
		picked := 0
		for task := range int64(1000) {
			if isRedundant(task, fraction) {
				picked++
			}
		}
		if picked != want {
			t.Errorf("%v picks %d of 1000, want %d", fraction, picked, want)
		}
	}
}
