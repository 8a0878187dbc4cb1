package deploytest

import (
	"cmp"
	"maps"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/nqueens/nqueens/internal/localserver"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

type service struct {
	Command     []string
	Environment map[string]string
	Ports       []string
	Profiles    []string
	Deploy      struct{ Replicas string }
	Healthcheck struct{ Test []string }
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../../" + name)
	must(t, err)
	return string(text)
}

func composeServices(t *testing.T) map[string]service {
	t.Helper()
	var file struct{ Services map[string]service }
	must(t, yaml.Unmarshal([]byte(read(t, "docker-compose.yml")), &file))
	return file.Services
}

// interpolate fills in settings as Compose does.
func interpolate(t *testing.T, text string, settings map[string]string) string {
	return os.Expand(text, func(variable string) string {
		setting, rule, _ := strings.Cut(variable, ":")
		switch value := settings[setting]; {
		case rule == "" || rule[0] == '?' && value == "":
			t.Fatalf("${%s} has no value", variable)
		case rule[0] == '-':
			return cmp.Or(value, rule[1:])
		case rule[0] == '+' && value != "":
			return rule[1:]
		}
		return settings[setting]
	})
}

// started lists the services that up starts without a profile.
func started(t *testing.T, settings map[string]string) map[string]service {
	services := composeServices(t)
	maps.DeleteFunc(services, func(_ string, s service) bool {
		return len(s.Profiles) > 0 || interpolate(t, s.Deploy.Replicas, settings) == "0"
	})
	return services
}

func TestComposeOpensOnlyHTTPSAndOnlyForADomain(t *testing.T) {
	for domain, want := range map[string][]string{"": nil, "count.example.org": {"https 443:8080"}} {
		var open []string
		for name, service := range started(t, map[string]string{"DOMAIN": domain}) {
			for _, port := range service.Ports {
				if !strings.HasPrefix(port, "127.0.0.1:") {
					open = append(open, name+" "+port)
				}
			}
		}
		if !slices.Equal(open, want) {
			t.Errorf("with DOMAIN=%s, these are open: %v", domain, open)
		}
	}
}

func TestEnvExampleHoldsTheDefaultsAndNoPassword(t *testing.T) {
	example := read(t, ".env.example")
	for _, setting := range regexp.MustCompile(`\$\{(\w+):([-?])([^}]*)\}`).FindAllStringSubmatch(read(t, "docker-compose.yml"), -1) {
		name, rule, fallback := setting[1], setting[2], setting[3]
		if strings.HasSuffix(name, "PASSWORD") {
			if rule != "?" || !strings.Contains(fallback, "scripts/compose-env") {
				t.Errorf("%s does not refuse, naming the script", setting[0])
			}
			fallback = ""
		}
		if line := name + "=" + fallback; !strings.Contains(example, "\n"+line+"\n") {
			t.Errorf(".env.example lacks %s", line)
		}
	}
}

// stack stands in for Docker. It fills in the settings of .env, and moves each
// container's addresses to ports of their own on loopback. Nothing else changes.
type stack struct {
	t               *testing.T
	services        map[string]service
	settings        map[string]string
	postgres, redis string // ports
}

type container struct {
	command, check, env []string
	address             string
}

func freePort(t *testing.T) string {
	_, port, err := net.SplitHostPort(testserver.Address(t))
	must(t, err)
	return port
}

func (s stack) container(name string) container {
	c := container{address: testserver.Address(s.t)}
	addresses := strings.NewReplacer(
		"postgres:5432", "127.0.0.1:"+s.postgres, "5432", s.postgres,
		"redis:6379", "127.0.0.1:"+s.redis, "6379", s.redis,
		"127.0.0.1:8080", c.address, ":8080", c.address)
	resolve := func(texts ...string) (resolved []string) {
		for _, text := range texts {
			resolved = append(resolved, interpolate(s.t, addresses.Replace(text), s.settings))
		}
		return resolved
	}
	service := s.services[name]
	c.command, c.check = resolve(service.Command...), resolve(service.Healthcheck.Test[1:]...)
	for variable, value := range service.Environment {
		c.env = append(c.env, resolve(variable+"="+value)...)
	}
	return c
}

func (s stack) healthy(c container) bool { return command(s.t, c.env, c.check...).Run() == nil }

func (s stack) up(c container, args ...string) *process {
	p := start(s.t, c.env, args...)
	p.await("it is healthy", func() bool { return s.healthy(c) })
	return p
}

// upPostgres does what the image's entry point does with its environment.
func (s stack) upPostgres() {
	c := s.container("postgres")
	env := map[string]string{}
	for _, line := range c.env {
		variable, value, _ := strings.Cut(line, "=")
		env[variable] = value
	}
	if env["POSTGRES_USER"] != "nqueens" || env["POSTGRES_DB"] != "nqueens" {
		s.t.Fatalf("the stand-in makes another user or database than %v", env)
	}
	port, err := strconv.Atoi(s.postgres)
	must(s.t, err)
	server, err := localserver.StartPostgres(s.t.Context(), localserver.Config{Port: port, Password: env["POSTGRES_PASSWORD"], Args: c.command[1:]})
	must(s.t, err)
	s.t.Cleanup(func() { must(s.t, server.Close()) })
	output(s.t, c.env, c.check...)
}

func TestComposeCommandsMakeACluster(t *testing.T) {
	t.Parallel()
	testserver.NeedServers(t)
	const password = `p@ss/w#rd: 100%?$'"`
	s := stack{
		t: t, services: started(t, nil), postgres: freePort(t), redis: freePort(t),
		settings: map[string]string{"POSTGRES_PASSWORD": password + "1", "REDIS_PASSWORD": password + "2"},
	}
	if names := slices.Sorted(maps.Keys(s.services)); !slices.Equal(names, []string{"dashboard", "gateway", "postgres", "redis", "scheduler", "worker"}) {
		t.Fatalf("this test does not know the services %v", names)
	}
	s.upPostgres()
	redisContainer := s.container("redis")
	upRedis := func() *process { return s.up(redisContainer, append(redisContainer.command, "--bind", "127.0.0.1")...) }
	redis := upRedis()

	scheduler, worker, secondWorker := s.container("scheduler"), s.container("worker"), s.container("worker")
	dashboard, gateway := s.container("dashboard"), s.container("gateway")
	var processes []*process
	for _, c := range []container{scheduler, worker, secondWorker, dashboard, gateway} {
		processes = append(processes, s.up(c, append([]string{"nqueens"}, c.command...)...))
	}

	// The queue is lost and comes back, and the health checks follow it.
	redis.stop(os.Kill)
	if s.healthy(scheduler) || s.healthy(worker) || s.healthy(redisContainer) {
		t.Error("a service is healthy without Redis")
	}
	upRedis()
	testserver.Eventually(t, "the services are healthy again", func() bool { return s.healthy(scheduler) && s.healthy(worker) })

	testserver.Eventually(t, "the gateway is healthy again", func() bool { return s.healthy(gateway) })

	if got := output(t, scheduler.env, "nqueens", "submit", "12", "--wait"); !strings.HasSuffix(got, "14200") {
		t.Errorf("n=12 gave %q", got)
	}
	if runs := get(t, "http://"+dashboard.address+"/api/runs"); !strings.Contains(runs, `"count": "14200"`) {
		t.Errorf("the dashboard lists %s", runs)
	}
	metrics := get(t, "http://"+scheduler.address+"/metrics")
	for _, line := range []string{"nqueens_workers_live 2", `nqueens_run_progress_ratio{run="1"} 1`} {
		if !strings.Contains(metrics, "\n"+line+"\n") {
			t.Errorf("the scheduler's metrics lack %s", line)
		}
	}
	metrics = get(t, "http://"+worker.address+"/metrics") + get(t, "http://"+secondWorker.address+"/metrics")
	if !regexp.MustCompile(`\nnqueens_tasks_done_total [1-9]`).MatchString(metrics) {
		t.Error("no worker's metrics show a task done")
	}
	if metrics := get(t, "http://"+gateway.address+"/metrics"); !strings.Contains(metrics, "\nnqueens_gateway_threads_waiting 0\n") {
		t.Errorf("the gateway's metrics are %s", metrics)
	}
	for _, p := range processes {
		if code := p.stop(syscall.SIGTERM); code != 0 || strings.Contains(p.log(), "w#rd") {
			t.Errorf("%s exited with %d, or printed a password", p.cmd.Args[1], code)
		}
	}
}
