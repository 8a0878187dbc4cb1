//go:build unix

package clustertest

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/token"
)

func (c *cluster) gateway(address string, flags ...string) *process {
	c.t.Helper()
	p := c.start("gateway", append([]string{"gateway", "--listen", address, "--heartbeat", shortHeartbeat}, flags...)...)
	p.awaitLog("gateway started")
	return p
}

// volunteer is a machine that has a token and a home folder, and nothing else.
type volunteer struct {
	cluster               *cluster
	name, token, url, dir string
	env                   []string
}

func (c *cluster) volunteer(name, url string) volunteer {
	return volunteer{cluster: c, name: name, token: c.nqueens("tokens", "create", name), url: url, dir: c.t.TempDir()}
}

func (v volunteer) start() *process {
	cmd := v.cluster.command("worker", "--gateway", v.url, "--threads", "3", "--heartbeat", shortHeartbeat, "--host", "laptop")
	cmd.Env = append([]string{"NQUEENS_TOKEN=" + v.token, "HOME=" + v.dir, "XDG_STATE_HOME=" + v.dir}, v.env...)
	return v.cluster.launch(v.name, cmd)
}

func (v volunteer) join() *process {
	p := v.start()
	p.awaitLog("worker started")
	return p
}

func (v volunteer) unsent() []string {
	files, err := filepath.Glob(filepath.Join(v.dir, "nqueens", "outbox", "*", "*.json"))
	must(v.cluster.t, err)
	return files
}

func TestGatewayKilledMidRun(t *testing.T) {
	takeTurn(t)
	c, address := newCluster(t), testserver.Address(t)
	c.scheduler()
	gateway := c.gateway(address)
	ada, grace := c.volunteer("ada", "http://"+address).join(), c.volunteer("grace", "http://"+address).join()
	r := c.submitUsual()
	r.awaitUnderWay()
	gateway.kill()
	ada.awaitLog("trouble with the gateway")
	c.gateway(address)
	r.finish()
	if status := r.status(); len(status.Hosts) != 2 || status.TasksConfirmed == 0 || !ada.alive() || !grace.alive() {
		t.Errorf("the hosts are %v, with %d tasks confirmed", status.Hosts, status.TasksConfirmed)
	}
	if workers := c.nqueens("workers"); !strings.Contains(workers, "ada (laptop)") {
		t.Errorf("the workers are\n%s", workers)
	}
	if ada.terminate(); ada.exitCode != 0 {
		t.Errorf("a worker that was asked to stop exited with %d", ada.exitCode)
	}
	ada.checkQuiet()
}

func TestSubtotalsOutlastTheGatewayAndTheirWorker(t *testing.T) {
	takeTurn(t)
	c, address := newCluster(t), testserver.Address(t)
	c.scheduler()
	gateway, ada := c.gateway(address), c.volunteer("ada", "http://"+address)
	worker, r := ada.join(), c.submitUsual()
	r.awaitUnderWay()
	testserver.Eventually(t, "a subtotal waits in the outbox", func() bool {
		gateway.thaw()
		gateway.freeze()
		return len(ada.unsent()) > 0
	})
	worker.kill()
	gateway.kill()
	unsent := ada.unsent()

	// Meanwhile its tasks go to others, and the run ends.
	c.worker("direct")
	r.finish()
	worker = ada.start()
	worker.awaitLog("trouble with the gateway")
	var saved string
	for _, file := range unsent {
		text, err := os.ReadFile(file)
		must(t, err)
		saved += string(text)
	}
	c.gateway(address)
	testserver.Eventually(t, "the outbox is empty", func() bool { return len(ada.unsent()) == 0 })
	stored := column[string](c, "SELECT checksum FROM inbox WHERE host = 'ada' UNION SELECT checksum FROM answers WHERE host = 'ada'")
	for _, rest := range strings.Split(saved, `"checksum":"`)[1:] {
		if checksum, _, _ := strings.Cut(rest, `"`); !slices.Contains(stored, checksum) {
			t.Errorf("the subtotal with checksum %s was lost", checksum)
		}
	}
	r.finish()
}

func TestARevokedOrWrongTokenEndsItsWorker(t *testing.T) {
	takeTurn(t)
	c, address := newCluster(t), testserver.Address(t)
	c.scheduler()
	c.gateway(address)
	wantExit := func(p *process, says string) {
		t.Helper()
		if p.awaitExit(); p.exitCode != 1 || !strings.Contains(p.log(), says) {
			t.Errorf("exited with %d, saying %s", p.exitCode, p.log())
		}
	}
	ada := c.volunteer("ada", "http://"+address)
	stranger, lost := ada, ada
	stranger.token, lost.url = token.New(token.NewID()).Reveal(), "http://"+testserver.Address(t)
	wantExit(stranger.start(), "does not know this token")
	wantExit(lost.start(), "cannot reach the gateway")

	// Each of these tasks would take days.
	worker, r := ada.join(), c.submit("24", "--method", "prefix", "--tasks", "3")
	testserver.Eventually(t, "it is at work", func() bool { return r.status().TasksRunning == 3 })
	c.nqueens("tokens", "revoke", "ada")
	wantExit(worker, `"ada" was revoked`)
	direct := c.worker("direct")
	testserver.Eventually(t, "its tasks have gone to another", func() bool { return len(r.heldBy(direct)) == 3 })
}

// writeCertificate saves the one that httptest uses, which is for example.com and 127.0.0.1.
func writeCertificate(t *testing.T) (certFile, keyFile string) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	pair := server.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	must(t, err)
	certFile, keyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	must(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), 0o600))
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	return certFile, keyFile
}

// tunnelTo is a proxy that leads every CONNECT to one address.
func tunnelTo(address string, tunnels *atomic.Int64) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		far, err := net.Dial("tcp", address)
		if err != nil {
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer near.Close()
		tunnels.Add(1)
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near) }()
		_, _ = io.Copy(near, far)
	}
}

func TestTLSThroughAProxy(t *testing.T) {
	long(t)
	if runtime.GOOS == "darwin" {
		t.Skip("macOS ignores SSL_CERT_FILE")
	}
	takeTurn(t)
	c, address := newCluster(t), testserver.Address(t)
	certFile, keyFile := writeCertificate(t)
	c.scheduler()
	c.gateway(address, "--tls-cert", certFile, "--tls-key", keyFile)
	var tunnels atomic.Int64
	proxy := httptest.NewServer(tunnelTo(address, &tunnels))
	defer proxy.Close()

	ada := c.volunteer("ada", "example.com")
	c.nqueens("tokens", "own", "ada") // a lone volunteer would give no total
	ada.env = []string{"HTTPS_PROXY=" + proxy.URL}
	wary := ada.start()
	if wary.awaitExit(); wary.exitCode != 1 || !strings.Contains(wary.log(), "certificate") {
		t.Errorf("with an unknown certificate it exited with %d: %s", wary.exitCode, wary.log())
	}
	ada.env = append(ada.env, "SSL_CERT_FILE="+certFile)
	ada.join()
	if c.submit("12", "--tasks", "20").finish(); tunnels.Load() < 2 {
		t.Errorf("the proxy made %d tunnels", tunnels.Load())
	}
}
