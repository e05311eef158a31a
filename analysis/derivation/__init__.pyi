from .gold import affix_halves as affix_halves
from .gold import novelty_rates as novelty_rates
