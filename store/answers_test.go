package store_test

import (
	"math/big"
	"reflect"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/store"
)

func TestAnAnswerKeepsEveryDigitAndCharacter(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		run := must.Get(st.CreateRun(t.Context(), newPlan(32, 100), model.Settings{Mode: model.Local}))
		want := answer(3, 0)
		want.Subtotal, _ = new(big.Int).SetString("140282366920938463463374607431768211", 10)
		want.Card = "NVIDIA H100"
		want.Origin = model.OriginOfRound(-5)
		want.Host, want.Build, want.CPU, want.Round = `o'"\ <b>♛ {now}`, "007", 1<<62+1, -5
		must.Do(st.Record(t.Context(), run, want))
		accept(t, st, run, takeInbox(t, st, run)...)
		got := must.Get(st.Answers(t.Context(), run.ID, 3))[0]
		want.Checksum, want.Seq, want.Verdict, want.RecordedAt = got.Checksum, got.Seq, model.Accepted, got.RecordedAt
		if !reflect.DeepEqual(got, want) || time.Since(got.RecordedAt).Abs() > time.Hour {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestImpossibleAnswersAreRefused(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		run := newRun(t, st, model.Local)
		nul := answer(0, 1)
		nul.Host = "a\x00"
		for _, bad := range []model.Answer{answer(-1, 1), answer(run.Tasks(), 1), answer(0, -1), {}, nul} {
			if err := st.Record(t.Context(), run, answer(1, 1), bad); !store.IsLasting(err) {
				t.Errorf("%+v: %v", bad, err)
			}
		}
		if got := takeInbox(t, st, run); len(got) != 0 {
			t.Errorf("stored %+v", got)
		}
	})
}

func TestTheDatabaseItselfRefusesTwoAcceptedAnswers(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		run := accept(t, st, newRun(t, st, model.Local), answer(0, 1))
		second := answer(0, 1)
		second.Seq, second.Verdict = 1, model.Accepted
		_, err := st.Update(t.Context(), run.RunKey, func(l *store.Ledger) error { return l.Save(t.Context(), []model.Ruling{{Answer: second}}) })
		if err == nil {
			t.Fatal("a task was accepted twice")
		}
	})
}

func TestSummariesFollowTheAcceptedAnswers(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		run := must.Get(st.CreateRun(t.Context(), newPlan(20, 100_000), model.Settings{Mode: model.Local, Shard: model.Shard{Index: 2, Count: 3}}))
		var answers []model.Answer
		for position := range int64(1000) {
			answers = append(answers, answer(run.Shard.Task(position), position))
		}
		answers[0].Host = "b"
		accept(t, st, run, answers...)
		run = must.Get(st.Update(t.Context(), run.RunKey, func(l *store.Ledger) error {
			answers[0].Verdict = model.Withdrawn
			return l.Save(t.Context(), []model.Ruling{{Answer: answers[0], Was: model.Accepted}})
		}))
		jobs := must.Get(coordinator.ClaimNext(t.Context(), st, run.RunKey, newWorker(t, st, "a").ID, 2))
		wantTasks(t, jobs, 1, 3001)

		next := int64(1)
		for a, err := range store.OnlyAccepted(st.Tasks(t.Context(), run.ID)) {
			if err != nil || a.Task != run.Shard.Task(next) || a.Subtotal.Int64() != next {
				t.Fatalf("answer %d is %+v (%v)", next, a, err)
			}
			next++
		}
		if next != 1000 || run.Progress.TasksDone != 999 {
			t.Errorf("streamed %d, %d done", next-1, run.Progress.TasksDone)
		}
		buckets := must.Get(st.TaskMap(t.Context(), run))
		var sum model.Bucket
		for _, b := range buckets {
			sum.Tasks, sum.Done, sum.Running = sum.Tasks+b.Tasks, sum.Done+b.Done, sum.Running+b.Running
		}
		if len(buckets) > 512 || sum != (model.Bucket{Tasks: run.Tasks(), Done: 999, Running: 2}) || buckets[0].Done != buckets[0].Tasks-1 {
			t.Errorf("%d buckets add up to %+v; the first is %+v", len(buckets), sum, buckets[0])
		}
	})
}

func TestSharesAddUpAndAnEmptyOneIsLeftOut(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		run := newRun(t, st, model.Local)
		must.Get(st.Update(t.Context(), run.RunKey, func(l *store.Ledger) error {
			must.Do(l.AddShares(t.Context(), []model.Share{{Host: "a", Tasks: 2, CPUSeconds: 2}, {Host: "b", Tasks: 1, CPUSeconds: 1}}))
			return l.AddShares(t.Context(), []model.Share{{Host: "a", Tasks: 1, CPUSeconds: 1}, {Host: "b", Tasks: -1, CPUSeconds: -1}})
		}))
		if shares := must.Get(st.Shares(t.Context(), run.ID)); !reflect.DeepEqual(shares, []model.Share{{RunID: run.ID, Host: "a", Tasks: 3, CPUSeconds: 3}}) {
			t.Errorf("shares %+v", shares)
		}
	})
}

func TestThinningHalvesTheHistory(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		run := newRun(t, st, model.Local)
		must.Get(st.Update(t.Context(), run.RunKey, func(l *store.Ledger) error {
			for done := range int64(5) {
				l.Now = l.Now.Add(time.Second)
				must.Do(l.AddSample(t.Context(), model.Sample{At: l.Now, TasksDone: done, Projection: &model.Projection{Count: float64(done)}}))
			}
			return l.ThinSamples(t.Context())
		}))
		history := must.Get(st.History(t.Context(), run.ID))
		if len(history) != 3 || history[0].TasksDone != 0 || history[1].TasksDone != 2 || history[2].Projection.Count != 4 {
			t.Fatalf("history %+v", history)
		}
	})
}
