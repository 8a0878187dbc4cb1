package gateway

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/token"
	"github.com/nqueens/nqueens/search"
)

func (b *bench) post(path, secret, body string) (status int, reply string) {
	return b.postFrom(strings.NewReader(body), path, secret)
}

func (b *bench) postFrom(body io.Reader, path, secret string) (status int, reply string) {
	request := must.Get(http.NewRequestWithContext(b.Context(), http.MethodPost, b.url+path, body))
	request.Header.Set("Authorization", "Bearer "+secret)
	response, err := http.DefaultClient.Do(request)
	must.Do(err)
	defer response.Body.Close()
	return response.StatusCode, string(must.Get(io.ReadAll(response.Body)))
}

// Workers in other languages rest on these very names.
func TestVersion1AsItIsWritten(t *testing.T) {
	b := newBench(t)
	secret := must.Get(coordinator.CreateToken(t.Context(), b.db, "ada", coordinator.TokenTerms{})).Reveal()
	want := func(path, body, want string) {
		t.Helper()
		if status, reply := b.post(path, secret, body); status != http.StatusOK || reply != want+"\n" {
			t.Fatalf("%s gives %d %s", path, status, reply)
		}
	}
	want("/v1/beat", `{"worker":"w1","threads":1,"plan_version":1,"heartbeat_seconds":15,"from_the_future":1}`, `{"name":"ada","drop":[]}`)
	want("/v1/take", `{"worker":"w1"}`, `{"job":null}`)
	want("/v1/take", `{"worker":"w1","jobs":2}`, `{"job":null,"more":[]}`)
	run := b.submit(1, 0)
	var text string
	testserver.Eventually(t, "a job comes", func() bool {
		_, text = b.post("/v1/take", secret, `{"worker":"w1"}`)
		return !strings.Contains(text, "null")
	})
	var reply wire.TakeReply
	must.Do(json.Unmarshal([]byte(text), &reply))
	ticket := `"ticket":"` + reply.Job.Ticket + `"`
	if text != `{"job":{`+ticket+`,"key":"`+reply.Job.Key+`","run":1,"plan":{"n":10,"kind":"all","method":"prefix","tasks_wanted":1,`+
		`"double_check":false,"plan_version":1},"fingerprint":"`+run.Fingerprint+`","task":0}}`+"\n" {
		t.Errorf("the job is %s", text)
	}
	want("/v1/hand-back", `{"worker":"w1",`+ticket+`}`, `{}`)
	want("/v1/leave", `{"worker":"w1"}`, `{}`)
	want("/v1/answers", `{"answers":[{`+ticket+`,"count":"724","cpu_seconds":0.001,"machine":"m","kernel":"k","build":"b"}]}`, `{"results":[{"stored":true}]}`)
	b.directWorker()
	b.wantTotal(run)
	if first := must.Get(b.db.Answers(t.Context(), run.ID, 0))[0]; first.Host != "ada" || first.Build != "b (k on m)" {
		t.Errorf("the answer is stored as %+v", first)
	}
}

func TestBadRequestsAreRefusedByName(t *testing.T) {
	b := newBench(t)
	v := b.visitor("ada")
	secret := v.secret.Reveal()
	beat := func(fields string) string {
		return `{"worker":"w","threads":1,"plan_version":1,"heartbeat_seconds":5,` + fields + `}`
	}
	for _, c := range []struct {
		path, secret, body string
		status             int
		says               string
	}{
		{"/v1/take", "", `{}`, 401, "bad_token"},
		{"/v1/take", token.New(token.NewID()).Reveal(), `{}`, 401, "does not know"},
		{"/v1/take", token.New(v.secret.ID()).Reveal(), `{}`, 401, "does not know"},
		{"/v2/take", secret, `{}`, 404, "version 1"},
		{"/v1/take", secret, `take`, 400, "JSON"},
		{"/v1/take", secret, `{"worker":"a:b"}`, 400, "letters"},
		{"/v1/take", secret, `{"worker":"new"}`, 409, "unknown_worker"},
		{"/v1/take", secret, `{"worker":"one","jobs":257}`, 400, "256"},
		{"/v1/beat", secret, beat(`"part":2,"parts":2`), 400, "one less"},
		{"/v1/beat", secret, beat(`"threads":5000`), 400, "4096"},
		{"/v1/beat", secret, beat(`"heartbeat_seconds":1e9`), 400, "at most 15"},
		{"/v1/beat", secret, beat(`"machine":"a\u0000b"`), 400, "one line"},
		{"/v1/hand-back", secret, `{"worker":"one","ticket":"x"}`, 400, "not given"},
		{"/v1/answers", secret, strings.Repeat(" ", wire.MostBodyBytes+1), 413, "1048576"},
		{"/v1/answers", secret, `{"answers":[{}` + strings.Repeat(",{}", wire.MostAnswers) + `]}`, 413, "256"},
	} {
		if status, reply := b.post(c.path, c.secret, c.body); status != c.status || !strings.Contains(reply, c.says) {
			t.Errorf("%s with %.80s gives %d %s", c.path, c.body, status, reply)
		}
	}
}

func TestATokenIsHeldToItsRate(t *testing.T) {
	b := newBench(t)
	greedy, other := b.visitor("mallory"), b.visitor("ada")
	large := `{"answers":[]}` + strings.Repeat(" ", wire.MostBodyBytes-100)
	testserver.Eventually(t, "it is refused", func() bool {
		status, _ := b.post("/v1/answers", greedy.secret.Reveal(), large)
		return status == http.StatusTooManyRequests
	})
	must.Get(other.beat())
}

func TestATokenCanAnswerOnlyWhatItWasGiven(t *testing.T) {
	b := newBench(t)
	run, ada, mallory := b.submit(6, 0), b.visitor("ada"), b.visitor("mallory")
	job := ada.take()
	good := solve(*job, 0)
	if results := must.Get(mallory.answer(good)); results[0].Stored || codeOf(mallory.handBack(*job, "")) != wire.BadRequest {
		t.Error("one token has used another's ticket")
	}
	bad := []wire.Answer{
		{Ticket: job.Ticket[:20] + "AAAA" + job.Ticket[24:], Count: "1"}, {Count: "1"}, {Ticket: job.Ticket, Count: "-1"}, {Ticket: job.Ticket},
		{Ticket: job.Ticket, Count: "1e3"}, {Ticket: job.Ticket, Count: strings.Repeat("9", 41)}, {Ticket: job.Ticket, Count: "1", Checksum: "00"},
		{Ticket: job.Ticket, Count: "1", Labels: wire.Labels{Build: "\x00"}},
	}
	// Any gateway takes it.
	for i, result := range must.Get(ada.through(b.startGateway()).answer(append(bad, good)...)) {
		if result.Stored != (i == len(bad)) || result.Stored != (result.Reason == "") {
			t.Errorf("answer %d: %+v", i, result)
		}
	}
	must.Do(b.db.Delete(t.Context(), run.ID))
	if results := must.Get(ada.answer(good)); results[0].Reason != runDeleted {
		t.Errorf("after its run was deleted: %+v", results)
	}
}

func TestAWorkerGetsOnlyThePlanVersionsThatItKnows(t *testing.T) {
	b := newBench(t)
	secret := must.Get(coordinator.CreateToken(t.Context(), b.db, "old", coordinator.TokenTerms{})).Reveal()
	b.post("/v1/beat", secret, `{"worker":"w","threads":1,"plan_version":1,"heartbeat_seconds":15}`)
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 12, Kind: search.HalfTurn}}))
	must.Get(b.db.CreateRun(t.Context(), plan, model.Settings{Mode: model.Queued}))
	for range 3 {
		if _, reply := b.post("/v1/take", secret, `{"worker":"w"}`); reply != `{"job":null}`+"\n" {
			t.Fatalf("it was given %s", reply)
		}
	}
	if job := b.visitor("new").take(); job.Plan.Version != 2 {
		t.Errorf("the newer worker was given %+v", job)
	}
}

func TestRevokingAndDistrusting(t *testing.T) {
	b := newBench(t)
	b.submit(6, 0)
	v := b.visitor("ada")
	job := v.take()
	if freed := must.Get(b.db.RevokeToken(t.Context(), v.secret.ID())); freed != 1 {
		t.Errorf("%d jobs were freed", freed)
	}
	refused := func(v visitor, want wire.Code) {
		t.Helper()
		testserver.Eventually(t, "the token is "+string(want), func() bool {
			_, err := v.ask()
			return codeOf(err) == want
		})
	}
	refused(v, wire.Revoked)

	// Its successor is the same host, and can deliver what it left.
	successor := b.visitor("ADA")
	if results := must.Get(successor.answer(solve(*job, 0))); !results[0].Stored || must.Get(successor.beat()).Name != "ada" {
		t.Errorf("the successor's answer: %+v", results)
	}
	refused(v, wire.BadToken)
	must.Get(coordinator.Distrust(t.Context(), b.db, "ada", nil))
	refused(successor, wire.Distrusted)
}

func TestABodyOfUnknownLengthIsChargedByItsSize(t *testing.T) {
	b := newBench(t)
	secret := b.visitor("ada").secret
	g := must.Get(New(b.db, b.queue, Config{Heartbeat: heartbeat}))
	// With no refill, the machine's speed does not decide when the allowance runs out.
	must.Get(g.readGuests(t.Context()))[secret.ID()].rate.SetLimit(0)
	b.url = b.serve(g)
	post := func(kibibytes int) int {
		status, _ := b.postFrom(io.MultiReader(strings.NewReader(`{"answers":[]}`+strings.Repeat(" ", kibibytes<<10))), "/v1/answers", secret.Reveal())
		return status
	}
	const small, large = 100, wire.MostBodyBytes>>10 - 1
	for i := range small {
		if status := post(0); status != http.StatusOK {
			t.Fatalf("request %d gives %d", i, status)
		}
	}
	for i := range (requestBurst - small) / (1 + large) {
		if status := post(large); status != http.StatusOK {
			t.Fatalf("large request %d gives %d", i, status)
		}
	}
	if status := post(large); status != http.StatusTooManyRequests {
		t.Errorf("beyond the allowance, a large request gives %d", status)
	}
}

func TestAVisitorIsToldHowToJoin(t *testing.T) {
	request, page := httptest.NewRequest(http.MethodGet, "https://count.example.org/", nil), httptest.NewRecorder()
	request.Host += "<b>"
	new(Gateway).Handler().ServeHTTP(page, request)
	if page.Code != http.StatusOK || !strings.Contains(page.Body.String(), "nqueens worker --gateway https://count.example.org&lt;b&gt;") {
		t.Errorf("%d %s", page.Code, page.Body)
	}
}
