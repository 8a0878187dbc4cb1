package deploytest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func deployFiles(t *testing.T, pattern string) (texts []string) {
	names, err := filepath.Glob("../../../deploy/" + pattern)
	if err != nil || len(names) == 0 {
		t.Fatalf("there is no %s: %v", pattern, err)
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		must(t, err)
		texts = append(texts, string(text))
	}
	return texts
}

func kubernetesCommands(t *testing.T) (commands [][]string) {
	for _, text := range deployFiles(t, "kubernetes/*.yaml") {
		for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
			var object struct {
				Spec struct {
					Template struct {
						Spec struct{ Containers []struct{ Args []string } }
					}
				}
			}
			err := decoder.Decode(&object)
			if errors.Is(err, io.EOF) {
				break
			}
			must(t, err)
			for _, container := range object.Spec.Template.Spec.Containers {
				if len(container.Args) > 0 {
					commands = append(commands, container.Args)
				}
			}
		}
	}
	return commands
}

func TestEveryDeployedCommandHasItsFlags(t *testing.T) {
	commands := kubernetesCommands(t)
	for _, unit := range deployFiles(t, "systemd/*.service") {
		line := regexp.MustCompile(`\nExecStart=\S+/nqueens (.*)`).FindStringSubmatch(unit)[1]
		commands = append(commands, strings.Fields(os.ExpandEnv(line)))
	}
	services := composeServices(t)
	commands = append(commands, services["gpu-worker"].Command, services["https"].Command)
	for _, args := range commands {
		// The flags are parsed before --help is obeyed.
		if help := output(t, nil, append(append([]string{"nqueens"}, args...), "--help")...); !strings.Contains(help, "nqueens "+args[0]+" [flags]") {
			t.Errorf("%v is no command", args)
		}
	}
}

func TestAlertsUseOnlyPromisedMetrics(t *testing.T) {
	promised := read(t, "docs/spec/output.md")
	for _, metric := range regexp.MustCompile(`nqueens_\w+`).FindAllString(read(t, "deploy/prometheus/rules.yml"), -1) {
		if !regexp.MustCompile("`" + metric + "[`{]").MatchString(promised) {
			t.Errorf("there is no metric %s", metric)
		}
	}
}

func TestSlurmShardsSumToTheCount(t *testing.T) {
	t.Parallel()
	dir := checkout(t, "deploy/slurm/cpu-shard.sh")
	for shard := 1; shard <= 2; shard++ {
		output(t, []string{fmt.Sprint("SLURM_ARRAY_TASK_ID=", shard)}, "sh", "-ec", `cd "$0"; bash deploy/slurm/cpu-shard.sh 10 2 --tasks 8`, dir)
	}
	if report := output(t, nil, "sh", "-ec", `nqueens audit --json "$0"/exports/*.jsonl`, dir); !strings.Contains(report, `"count": "724"`) {
		t.Errorf("the audit gave %s", report)
	}
}
