package remote

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/tests/must"
)

func TestAStoredOutboxOpensAndItsDraftsAreIgnored(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"A.json":          `{"answers":[{"machine":"m","kernel":"go","build":"b","ticket":"old","count":"4","checksum":"00","cpu_seconds":1}]}` + "\n",
		"B.json.part":     `{"answers":[{"mach`,
		".tmp-C.json1234": `{"answers":[{"mach`,
	} {
		must.Do(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	o := must.Get(openOutbox(dir))
	must.Get(o.put([]wire.Answer{{Ticket: "new", Count: "5"}}))
	counts := map[string]string{}
	for _, p := range must.Get(o.olderThan(0)) {
		counts[p.answers[0].Ticket] = p.answers[0].Count
	}
	if len(counts) != 2 || counts["old"] != "4" || counts["new"] != "5" {
		t.Errorf("it holds %v", counts)
	}
}
