package rules

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// history enters answers one by one. Each is a host's letter, a subtotal's digit and a kernel's letter. Tokens are capitals.
func history(s Situation, text string) (task Task, losses []model.Loss) {
	for i, word := range strings.Fields(text) {
		answer := model.Answer{Origin: model.FromJob, Round: int64(i), Host: word[:1], Subtotal: big.NewInt(int64(word[1] - '0')), Kernel: search.Kernel(word[2:])}
		if process(answer.Host).Borrowed() {
			answer.Kernel = model.GatewayKernel
		}
		change := s.Apply(task, Event{Arrivals: []model.Answer{answer}})
		if task.Answers = change.Answers; change.Losses != nil {
			losses = change.Losses
		}
	}
	return task, losses
}

func process(host string) model.Process {
	if host == strings.ToUpper(host) {
		return model.Process{Host: host, Token: host}
	}
	return model.Process{Host: host}
}

func live(hosts string) (processes []model.Process) {
	for host := range strings.FieldsSeq(hosts) {
		processes = append(processes, process(host))
	}
	return processes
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
		{"and not with two kernels either", "a1x b2x b2y", "b", "a b", "disputed disputed disputed"},
		{"a third host does", "a1x b2x b2y c1x", "b", "a b c", "accepted outvoted outvoted agrees"},
		{"a party is asked for its second count", "a1x b2x b2y", "a b", "b", "disputed disputed disputed"},
		{"a host that comes round settles it", "a1x b2x a2y", "a b", "a", "outvoted accepted agrees"},
		{"a third token decides between two", "A1 B2 C2", "A B C", "", "outvoted accepted agrees"},
		{"tokens never outvote one's own machine", "A1 B1 C1 a2x", "A a", "A B C", "disputed disputed disputed disputed"},
		{"which outvotes them with a second kernel", "A1 B1 a2x a2y", "a", "A B a", "outvoted outvoted accepted agrees"},
		{"or a token on its side", "A1 B1 a2x C2", "", "A B C a", "outvoted outvoted accepted agrees"},
		{"two of one's own outweigh one and its tokens", "a1x A1 B1 b2x c2x", "", "A B a b c", "outvoted outvoted outvoted accepted agrees"},
		{"two stubborn hosts settle nothing", "a1x b2x a1y b2y a1x", "a b", "a", "disputed disputed disputed disputed disputed"},
		{"more hosts beat more kernels", "a1x a1y a1z b2x c2x", "a b c", "a", "outvoted outvoted outvoted accepted agrees"},
		{"two hosts against two settle nothing", "a1x b1y c2x d2x", "", "a b c d", "disputed disputed disputed disputed"},
	} {
		s := Situation{Live: live(c.live)}
		task, _ := history(s, c.answers)
		if got, avoid := verdicts(task.Answers), strings.Join(s.avoid(task.Answers), " "); got != c.verdicts || avoid != c.avoid {
			t.Errorf("%s: got %q avoiding %q, want %q avoiding %q", c.why, got, avoid, c.verdicts, c.avoid)
		}
	}
}

func TestTheWinnerDoesNotDependOnTheOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 3000 {
		words := make([]string, 1+random.IntN(6))
		for i := range words {
			words[i] = fmt.Sprintf("%c%d%c", "abcAB"[random.IntN(5)], 1+random.IntN(3), "xy"[random.IntN(2)])
		}
		outcome := func() string {
			task, _ := history(Situation{}, strings.Join(words, " "))
			if winner, evidence := Outcome(task.Answers); winner != nil {
				return fmt.Sprint(winner.Subtotal, evidence)
			}
			return "none"
		}
		before := outcome()
		if random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] }); outcome() != before {
			t.Fatalf("%v gives %s, and in another order %s", words, outcome(), before)
		}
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
	task, _ := history(Situation{}, "A1 b2x b2y")
	change := Situation{}.Apply(task, Event{Withdraw: new("b")})
	if got := verdicts(change.Answers); got != "disputed withdrawn withdrawn" || change.OpenJob == nil {
		t.Fatalf("%s, job %+v", got, change.OpenJob)
	}
	change = Situation{}.Apply(Task{Answers: change.Answers, Job: change.OpenJob}, Event{Restore: new("b")})
	if got := verdicts(change.Answers); got != "outvoted accepted agrees" || !change.CloseJob {
		t.Errorf("restored: %s", got)
	}
}

func TestWhatASubtotalNeeds(t *testing.T) {
	recount := func(lack Lack, stuck bool) Need { return Need{model.Recount, lack, stuck} }
	for _, c := range []struct {
		grade                   model.Grade
		suspects, answers, live string
		want                    Need
	}{
		{model.Sound, "", "a1x", "a", Need{}},
		{model.Corrected, "a", "a1x", "a", recount(SuspectsWord, false)},
		{model.Corrected, "a", "a1x a1x", "a", recount(SuspectsWord, false)},
		{model.Corrected, "a", "a1x a1x a1x a1x", "a", recount(SuspectsWord, true)},
		{model.Corrected, "a", "a1x a1y", "a", Need{}},
		{model.Uncorrected, "a", "a1x a1y", "a", recount(SuspectsWord, true)},
		{model.Stubborn, "a", "a1x a1y", "a", recount(SuspectsWord, true)},
		{model.Stubborn, "a", "a1x", "a b", recount(SuspectsWord, false)},
		{model.Stubborn, "a", "a1x b1x", "a b", Need{}},
		{model.Sound, "", "A1", "A", recount(TokensWord, true)},
		{model.Sound, "", "A1", "A B", recount(TokensWord, false)},
		{model.Sound, "", "A1 B1", "A B", Need{}},
		{model.Uncorrected, "A", "A1 B1", "A B", Need{}},
		{model.Uncorrected, "A B", "A1 B1", "A B", recount(SuspectsWord, true)},
		{model.Uncorrected, "A B", "A1 B1 C1", "A B", Need{}},
	} {
		s := Situation{Live: live(c.live)}
		for host := range strings.FieldsSeq(c.suspects) {
			s.Suspects = append(s.Suspects, model.Suspect{Host: host, Grade: c.grade})
		}
		if task, _ := history(s, c.answers); s.Need(task.Answers) != c.want {
			t.Errorf("%+v: got %+v", c, s.Need(task.Answers))
		}
	}
}

func TestWhoMayTakeAJob(t *testing.T) {
	tried := []model.Witness{{Host: "A"}}
	for _, c := range []struct {
		why                  string
		job                  model.Job
		live, lapsed, takers string
	}{
		{"a fresh job goes to anyone", model.Job{Reason: model.First}, "A B a", "B", "A B a"},
		{"a spot check goes to one's own", model.Job{Reason: model.SpotCheck, Tried: tried}, "A B a", "", "a"},
		{"or else to another token", model.Job{Reason: model.SpotCheck, Tried: tried}, "A B", "", "B"},
		{"a token never checks itself", model.Job{Reason: model.Recount, Tried: tried}, "A", "", ""},
		{"nobody waits for a host that has lapsed", model.Job{Reason: model.First, Avoid: []string{"A"}}, "A B", "B", "A"},
		{"but it may be the last hope", model.Job{Reason: model.Recount, Tried: tried}, "A B", "B", "B"},
	} {
		s, takers := Situation{Live: live(c.live)}, []string{}
		for i, p := range s.Live {
			s.Live[i].Lapsed = p.Host == c.lapsed
		}
		for _, p := range s.Live {
			if s.Takers(c.job)(p) {
				takers = append(takers, p.Host)
			}
		}
		if got := strings.Join(takers, " "); got != c.takers {
			t.Errorf("%s: got %q", c.why, got)
		}
	}
}

func TestRedundancyPicksEachHostsFirstAnswersAndThenItsFraction(t *testing.T) {
	draw := Situation{}.NewDraw(0.1, []model.Share{{Host: "old", Tasks: 500}}, rand.New(rand.NewPCG(1, 2)).Float64)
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
	s := Situation{Live: live("b c")}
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
