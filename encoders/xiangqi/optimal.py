"""Ever shorter plans, and a proof that the last is shortest where `horizon` can reach one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count

from ...models.xiangqi.rules import Board, Move, Plan
from ..ask import Ask, OutOfBudget
from .game import Game
from .horizon import DEFAULT_DEPTH, win_within
from .orders import by_promise
from .sweep import Sweep
import os
X=eval(os.environ.get('X','{}'))

def improve(board: Board, best: Plan, ask: Ask) -> Iterator[Plan]:
    """Rounds of growing effort. It ends only when the lower bound meets the best plan."""
    whole, window, sweep = Game(), Game(), Sweep(ask)
    for effort in count():
        with suppress(OutOfBudget):
            while ask.lower_bound < min(len(best.moves), DEFAULT_DEPTH + effort):
                if plan := win_within(ask.lower_bound, whole, board, ask, budget=1000 * 3**effort):
                    yield plan
                    return
        if ask.lower_bound >= len(best.moves):
            return
        if effort==0:
          for order in by_promise(board)[1:X.get('o',8)]:
            moves=sweep.clear(board,order)
            if len(moves)<len(best.moves): best=Plan(tuple(moves)); yield best
        if X.get('r') and effort<X['r']:
          for cut in range(8+effort*3,len(best.moves),X.get('rs',30)):
            b=board.after(*best.moves[:cut])
            if not b.slimes: break
            for order in by_promise(b)[:2]:
              moves=[*best.moves[:cut],*sweep.clear(b,order)]
              if len(moves)<len(best.moves): best=Plan(tuple(moves)); yield best
        if X.get('nw'): continue
        for moves in shorten(board, best.moves, X.get('w',6) + X.get('dw',2) * effort, int(X.get('b',200) * X.get('g',2)**effort), window, ask):
            best = Plan(tuple(moves))
            yield best


def shorten(board, plan, width, budget, game, ask):
    plan=list(plan); at=0; last=game.positions[0]
    while at<len(plan)-1:
        w=plan[at:at+width]; end=board.after(*w); rest=plan[at+len(w):]
        needed=set(); b=end; left=set(end.pieces)
        from ...models.xiangqi.rules import BESIDE
        for m in rest:
            touched={m.start,m.end,*(BESIDE[m.end] if m.end in b.slimes else ())}
            needed|=touched&left; left-=touched; b=b.after(m)
            if not left: break
        goal=game.slimes_only_on(end.slimes)+game.pieces_on(sorted(needed))+[last.knight[c] if c in end.knights else -last.knight[c] for c in sorted(needed) if any(c in m for m in rest)]
        new=None
        if len(board.slimes-end.slimes)<len(w):
          with suppress(OutOfBudget):
            new=game.find(ask,board,len(w)-1,goal,'window',budget=budget)
        if new is not None:
            try: ok=not board.after(*new,*rest).slimes
            except Exception: ok=False
            if ok:
                plan[at:at+len(w)]=new; yield plan; continue
        k=max(1,width//X.get('s',3)); board=board.after(*plan[at:at+k]); at+=k
