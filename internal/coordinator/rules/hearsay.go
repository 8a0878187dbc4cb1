package rules

import (
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

// Against is what an export of the run says against hosts: each suspect's record, which has OnlyIn if it holds
// for this run alone. A distrusted host gets the worst grade. A file may make a host's word count for
// nothing by itself, but only a person may bar it. used says whether the run has accepted answers of a host.
func (s Situation) Against(used func(host string) bool) (suspects []model.Suspect) {
	for _, host := range s.suspectHosts() {
		record := s.Record(host)
		if !slices.ContainsFunc(s.Suspects, func(other model.Suspect) bool { return other.Host == host && other.OnlyIn == "" }) {
			record.OnlyIn = s.Run.UID
		}
		suspects = append(suspects, record)
	}
	for _, bar := range s.Bars {
		if s.Barred(bar.Host) || !used(bar.Host) {
			suspects = slices.DeleteFunc(suspects, func(suspect model.Suspect) bool { return suspect.Host == bar.Host })
			suspects = append(suspects, model.Suspect{Host: bar.Host, Grade: model.Stubborn})
		}
	}
	return suspects
}

// RivalsOf is the totals that an export of a run tells of: those that it was told of, and those of the other runs of its problem.
func RivalsOf(run model.Run, twins []model.Run) []string {
	rivals := slices.Clone(run.Rivals)
	for _, total := range Claims(slices.DeleteFunc(slices.Clone(twins), func(twin model.Run) bool { return twin.UID == run.UID })) {
		rivals = withName(rivals, total)
	}
	return rivals
}
