package rules

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// history enters answers one by one. Each is a host's letter, a subtotal's digit and a kernel's letter.
func history(s Situation, text string) (task Task, losses []model.Loss) {
	for i, word := range strings.Fields(text) {
		answer := model.Answer{Origin: model.FromJob, Round: int64(i), Host: word[:1], Subtotal: big.NewInt(int64(word[1] - '0')), Kernel: search.Kernel(word[2:])}
		change := s.Apply(task, Event{Arrivals: []model.Answer{answer}})
		task.Answers, losses = change.Answers, change.Losses
	}
	return task, losses
}

func verdicts(answers []model.Answer) string {
	var words []string
	for _, answer := range answers {
		words = append(words, string(answer.Verdict))
	}
	return strings.Join(words, " ")
}

func TestJudge(t *testing.T) {
	for _, c := range []struct{ why, answers, live, avoid, verdicts string }{
		{"one answer stands", "a1x", "a b", "a", "accepted"},
		{"a second one agrees", "a1x b1x", "a b", "", "accepted agrees"},
		{"two that differ go to a third host", "a1x b2x", "a b c", "a b", "disputed disputed"},
		{"the third host decides", "a1x b2x c2x", "a b c", "", "outvoted accepted agrees"},
		{"either way", "a1x b2x c1x", "a b c", "", "accepted outvoted agrees"},
		{"a late dissent against two hosts is outvoted", "a1x b1x c2x", "", "a b c", "accepted agrees outvoted"},
		{"a lone machine decides with two kernels", "a1x a2y a2x", "a", "a", "outvoted accepted agrees"},
		{"but not by repeating one", "a1x a2y a2y a2y", "a", "a", "disputed disputed disputed disputed"},
		{"nor against a host that has gone", "a1x b2x b2x", "b", "a b", "disputed disputed disputed"},
		{"two kernels do", "a1x b2x b2y", "b", "a b", "outvoted accepted agrees"},
		{"until a third host says otherwise", "a1x b2x b2y c1x", "b", "a b c", "accepted outvoted outvoted agrees"},
		{"kernels wait for a third host that is there", "a1x b2x b2y", "b c", "a b", "disputed disputed disputed"},
		{"and for a party's second count", "a1x b2x b2y", "a b", "b", "disputed disputed disputed"},
		{"a host that contradicts itself loses", "a1x b2x a3y b2y", "a b", "", "outvoted accepted outvoted agrees"},
		{"two stubborn hosts settle nothing", "a1x b2x a1y b2y a1x", "a b", "a", "disputed disputed disputed disputed disputed"},
		{"more hosts beat more kernels", "a1x a1y a1z b2x c2x", "a b c", "a", "outvoted outvoted outvoted accepted agrees"},
		{"two hosts against two settle nothing", "a1x b1y c2x d2x", "", "a b c d", "disputed disputed disputed disputed"},
	} {
		s := Situation{Live: strings.Fields(c.live)}
		task, _ := history(s, c.answers)
		if got, avoid := verdicts(task.Answers), strings.Join(s.avoid(task.Answers), " "); got != c.verdicts || avoid != c.avoid {
			t.Errorf("%s: got %q avoiding %q, want %q avoiding %q", c.why, got, avoid, c.verdicts, c.avoid)
		}
	}
}

func TestKernelsWaitForAVerifiersSecondCount(t *testing.T) {
	s := Situation{Live: []string{"a"}, Verifying: []string{"b"}}
	if task, _ := history(s, "a1x b2x a1y"); accepted(task.Answers) != nil {
		t.Errorf("decided: %s", verdicts(task.Answers))
	}
}

func TestLossesAreGraded(t *testing.T) {
	for answers, want := range map[string]model.Grade{
		"a1x b2x c2x":     model.Uncorrected,
		"a1x b2x a2y":     model.Corrected,
		"a1x a1y b2x c2x": model.Stubborn,
		"a1x b2x b2y c1x": model.Sound,
	} {
		_, losses := history(Situation{}, answers)
		if i := slices.IndexFunc(losses, func(l model.Loss) bool { return l.Host == "a" }); i < 0 || losses[i].Grade != want {
			t.Errorf("%s: losses %+v, want grade %d for a", answers, losses, want)
		}
	}
}

func TestAnOutvotedAnswerDoesNotComeBackWhenItsRivalGoes(t *testing.T) {
	task, _ := history(Situation{}, "a1x b2x b2y")
	change := Situation{}.Apply(task, Event{Withdraw: new("b")})
	if got := verdicts(change.Answers); got != "disputed withdrawn withdrawn" || change.OpenJob == nil {
		t.Fatalf("%s, job %+v", got, change.OpenJob)
	}
	change = Situation{}.Apply(Task{Answers: change.Answers, Job: change.OpenJob}, Event{Restore: new("b")})
	if got := verdicts(change.Answers); got != "outvoted accepted agrees" || !change.CloseJob {
		t.Errorf("restored: %s", got)
	}
}

func TestWhatASuspectsSubtotalNeeds(t *testing.T) {
	for _, c := range []struct {
		grade         model.Grade
		mode          model.Mode
		answers, live string
		want          Need
	}{
		{model.Sound, model.Queued, "a1x", "a", Need{}},
		{model.Corrected, model.Queued, "a1x", "a", Need{Reason: model.Recount}},
		{model.Corrected, model.Queued, "a1x a1x", "a", Need{Reason: model.Recount}},
		{model.Corrected, model.Queued, "a1x a1x a1x a1x", "a", Need{model.Recount, true}},
		{model.Corrected, model.Queued, "a1x a1y", "a", Need{}},
		{model.Uncorrected, model.Local, "a1x a1y", "a", Need{}},
		{model.Uncorrected, model.Queued, "a1x a1y", "a", Need{model.Recount, true}},
		{model.Stubborn, model.Local, "a1x a1y", "a", Need{model.Recount, true}},
		{model.Stubborn, model.Queued, "a1x", "a b", Need{Reason: model.Recount}},
		{model.Stubborn, model.Queued, "a1x b1x", "a b", Need{}},
	} {
		s := Situation{Run: model.Run{Settings: model.Settings{Mode: c.mode}}, Live: strings.Fields(c.live), Suspects: []model.Suspect{{Host: "a", Grade: c.grade}}}
		if task, _ := history(s, c.answers); s.Need(task.Answers) != c.want {
			t.Errorf("%+v: got %+v", c, s.Need(task.Answers))
		}
	}
}

func TestRedundancyPicksEachHostsFirstAnswersAndThenItsFraction(t *testing.T) {
	draw := NewDraw(0.1, []model.Share{{Host: "old", Tasks: 500}}, rand.New(rand.NewPCG(1, 2)).Float64)
	for i := range FirstChecked {
		if !draw(model.Answer{Host: "new"}) {
			t.Errorf("a new host's answer %d was not picked", i)
		}
	}
	picked := 0
	for range 10_000 {
		if draw(model.Answer{Host: "old"}) {
			picked++
		}
	}
	if picked < 900 || picked > 1100 {
		t.Errorf("picked %d of 10000", picked)
	}
}

func TestKernelChoice(t *testing.T) {
	all := []search.Kernel{search.AVX512, search.AVX2, search.Go}
	for _, c := range []struct {
		kernels []search.Kernel
		tried   []model.Witness
		doubt   bool
		want    search.Kernel
	}{
		{all, []model.Witness{{Host: "other", Kernel: search.AVX512}}, false, search.AVX512},
		{all, []model.Witness{{Host: "other", Kernel: search.AVX512}}, true, search.AVX2},
		{all[1:], []model.Witness{{Host: "other", Kernel: search.AVX2}}, true, search.AVX2},
		{all[1:], []model.Witness{{Host: "here", Kernel: search.AVX2}}, false, search.Go},
		{all[1:], []model.Witness{{Host: "here", Kernel: search.AVX2}, {Host: "here", Kernel: search.Go}}, true, search.AVX2},
	} {
		if got := Kernel(c.kernels, "here", c.tried, c.doubt); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAPickOutlastsThePickedAnswer(t *testing.T) {
	s := Situation{Live: []string{"b", "c"}}
	for why, spoil := range map[string]func(Task) Event{
		"the first withdrawn":   func(Task) Event { return Event{Withdraw: new("a")} },
		"the recount withdrawn": func(Task) Event { return Event{Withdraw: new("b")} },
		"the first damaged":     func(task Task) Event { task.Answers[0].Checksum = "wrong"; return Event{} },
	} {
		task, _ := history(s, "a1x b1x")
		task.Answers[0].Check = model.Redundancy
		if change := s.Apply(task, spoil(task)); s.Need(change.Answers).Reason != model.Recount || !change.Unsettled {
			t.Errorf("%s: %+v", why, change)
		}
	}
}
