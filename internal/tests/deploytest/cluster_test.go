package deploytest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/localserver"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

type clusterServer struct {
	Port     int
	Password string
}

func TestLocalClusterGoesOnAfterCtrlCAndKill(t *testing.T) {
	t.Parallel()
	dir := testserver.ClusterDir(t)
	up := func(flag, last string) (p *process, shell func(string) string) {
		p = start(t, nil, "nqueens", "cluster", "--dir", dir, flag, "--gateway-listen", "0")
		p.await("it is up", func() bool { return strings.Contains(p.log(), last+" started") })
		_, advice, _ := strings.Cut(p.log(), "In another terminal:\n\n")
		source, _, _ := strings.Cut(advice, "\n")
		return p, func(line string) string { return output(t, nil, "sh", "-ec", source+"\n"+line) }
	}

	cluster, shell := up("--threads=1", "worker")
	if got := shell("nqueens submit 10 --name first --wait"); !strings.HasSuffix(got, "724") {
		t.Errorf("n=10 gave %q", got)
	}
	if dump := shell("pg_dump service=nqueens --table runs"); !strings.Contains(dump, "\tfirst\t") {
		t.Errorf("the dump lacks the run: %s", dump)
	}
	cluster.await("its gateway is up", func() bool { return strings.Contains(cluster.log(), "gateway started") })
	saved, err := os.ReadFile(filepath.Join(dir, "cluster.json"))
	must(t, err)
	var servers map[string]clusterServer
	must(t, json.Unmarshal(saved, &servers))
	gone := func() bool {
		_, err := os.Stat(filepath.Join(dir, "postgres", "data", "postmaster.pid"))
		return err != nil && localserver.CheckPort(servers["postgres"].Port) == nil && localserver.CheckPort(servers["redis"].Port) == nil
	}
	if code := cluster.stop(os.Interrupt); code != 0 || !gone() {
		t.Errorf("after Ctrl-C: exit code %d, servers gone: %t", code, gone())
	}
	for name, server := range servers {
		if strings.Contains(cluster.log(), server.Password) {
			t.Errorf("the %s password was printed", name)
		}
	}

	cluster, shell = up("--no-worker", "scheduler")
	if workers := shell("nqueens submit 12 --name second >&2; nqueens workers --json"); workers != "[]" {
		t.Errorf("with --no-worker there are %s", workers)
	}
	cluster.stop(os.Kill)
	testserver.Eventually(t, "the servers have followed the killed cluster", gone)

	_, shell = up("--threads=1", "worker")
	if got := shell("nqueens wait first; nqueens wait second"); got != "724\n14200" {
		t.Errorf("after two restarts the counts are %q", got)
	}
}
