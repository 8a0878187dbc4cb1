package dashboard

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

func TestChartsOfAKnownHistory(t *testing.T) {
	day := func(n int) time.Time { return time.Unix(0, 0).AddDate(0, 0, n) }
	history := []model.Sample{
		{At: day(0), Projection: &model.Projection{Count: 1100, Low: 1000, High: 1200}},
		{At: day(10), TasksDone: 2400, Projection: &model.Projection{Count: 950, Low: 900, High: 1000}},
		{At: day(20), TasksDone: 7200, Projection: &model.Projection{Count: 1000, Low: 1000, High: 1000}},
	}
	for _, test := range []struct {
		chart chart
		want  string
	}{
		{progressChart(history, 7200), "[0% 25% 50% 75% 100%] 0.0,1000.0 500.0,666.7 1000.0,0.0 "},
		{throughputChart(history), "[0 5 10 15 20] 0.0,500.0 500.0,500.0 500.0,0.0 1000.0,0.0 tasks an hour"},
		{projectionChart(history, "900"), "[−20% −10% 0% +10% +20%] 0.0,250.0 500.0,625.0 1000.0,500.0 0.0,750.0 1000.0,750.0 "},
	} {
		c := test.chart
		if got := fmt.Sprint(c.Y.Labels, " ", c.Line, c.Reference, c.Unit); got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
		if !slices.Equal(c.X.Labels, []string{"0 d", "5 d", "10 d", "15 d", "20 d"}) {
			t.Errorf("the time axis is %q", c.X.Labels)
		}
	}
}

func TestWithdrawnSubtotalsAreADrop(t *testing.T) {
	history := []model.Sample{{At: time.Unix(0, 0)}, {At: time.Unix(10, 0), TasksDone: 8}, {At: time.Unix(40, 0), TasksDone: 4}}
	if got, want := progressChart(history, 8).Line, "0.0,1000.0 250.0,0.0 1000.0,0.0 1000.0,500.0 "; got != want {
		t.Errorf("the line is %q, want %q", got, want)
	}
}

func TestAnyHistoryFitsItsCharts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	upTo := func(digits float64) float64 { return math.Pow(10, digits*random.Float64()) }
	for range 500 {
		tasks, total, at := int64(upTo(9)), math.Floor(upTo(24))-1, time.Unix(0, 0)
		history := make([]model.Sample, int(upTo(2))-1)
		for i := range history {
			at = at.Add(time.Duration(upTo(9)) * time.Millisecond)
			history[i] = model.Sample{At: at, TasksDone: random.Int64N(tasks + 1)}
			if margin := total / upTo(9) * float64(random.IntN(2)); random.IntN(4) > 0 {
				history[i].Projection = &model.Projection{Count: total, Low: total - margin, High: total + margin}
			}
		}
		for _, c := range []chart{progressChart(history, tasks), throughputChart(history), projectionChart(history, "")} {
			if text := fmt.Sprint(c.X.Labels, c.Y.Labels, c.Area); len(c.X.Labels) > 5 || len(c.Y.Labels) > 5 || strings.ContainsAny(text, "NIe") {
				t.Fatalf("too many labels, or NaN, Inf or an exponent: %s", text)
			}
			for pair := range strings.FieldsSeq(c.Line) {
				var x, y float64
				if _, err := fmt.Sscanf(pair, "%f,%f", &x, &y); err != nil || !(min(x, y) >= 0 && max(x, y) <= plotSize) {
					t.Fatalf("%s is off the chart of %v", pair, history)
				}
			}
		}
	}
}

func TestTaskMap(t *testing.T) {
	m := newTaskMap([]model.Bucket{{Tasks: 9, Done: 9}, {Tasks: 9, Done: 4, Running: 2}, {Tasks: 9, Done: 1}, {Tasks: 3, Running: 1}}, 2)
	var classes []string
	for _, square := range m.Squares {
		classes = append(classes, square.Class)
	}
	if got := fmt.Sprint(classes, m.PerSquare, m.Done, m.Running, m.Waiting); got != "[done running partly waiting] 9 14 2 14" {
		t.Error(got)
	}
}

func TestDigitGroups(t *testing.T) {
	for _, want := range []string{"0", "92", "724", "2 680", "234 907 967 154 122 528"} {
		if got := strings.Join(digitGroups(strings.ReplaceAll(want, " ", "")), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAGapInTheWorkIsNotAveragedAway(t *testing.T) {
	var history []model.Sample
	for second := range int64(2000) {
		if second <= 1000 {
			history = append(history, model.Sample{At: time.Unix(second, 0), TasksDone: 4 * second})
		} else if second >= 1040 {
			history = append(history, model.Sample{At: time.Unix(second, 0), TasksDone: 4 * (second - 40)})
		}
	}
	c := throughputChart(history)
	if gap := trace(c.X, c.Y, point{1000, 4}, point{1000, 0}, point{1040, 0}, point{1040, 4}); !strings.Contains(c.Line, gap) {
		t.Errorf("the line lacks %s: %s", gap, c.Line)
	}
}

func TestAStopThatGoesOnShowsNoWork(t *testing.T) {
	history := []model.Sample{{At: time.Unix(0, 0)}, {At: time.Unix(8, 0), TasksDone: 32}}
	c := throughputChart(untilNow(history, model.Progress{MovedAt: time.Unix(10, 0), TasksDone: 40}, time.Unix(200, 0)))
	if want := trace(c.X, c.Y, point{0, 4}, point{10, 4}, point{10, 0}, point{200, 0}); c.Line != want {
		t.Errorf("the line is %s, not %s", c.Line, want)
	}
}
