package rules

import "github.com/nqueens/nqueens/internal/model"

// ShareChanges gathers changes to the shares, by host.
type ShareChanges map[string]model.Share

// Credit counts a task's accepted answer in, or with the sign -1 out.
func (s Situation) Credit(changes ShareChanges, answers []model.Answer, sign int64) {
	if winner, evidence := Outcome(answers); winner != nil {
		share := changes[winner.Host]
		share.Host = winner.Host
		s.addTo(&share, *winner, evidence, sign)
		changes[winner.Host] = share
	}
}

func (s Situation) addTo(share *model.Share, answer model.Answer, evidence Evidence, sign int64) {
	share.Tasks += sign
	share.CPUSeconds += float64(sign) * answer.CPU.Seconds()
	if evidence >= OtherKernel {
		share.Confirmed += sign
	}
	if evidence >= OtherHost {
		share.Elsewhere += sign
	} else if answer.Borrowed() {
		share.Lone[s.Pass(answer.Task)] += sign
	}
}
