from .adaptor_grammar import AdaptorGrammar as AdaptorGrammar
from .categories import CategoryMixture as CategoryMixture
from .morphology import MDLMorphology as MDLMorphology
from .morphology import PitmanYorMorphology as PitmanYorMorphology
from .regression import AccuracyRegression as AccuracyRegression
from .regression import CellCountRegression as CellCountRegression
from .regression import FragmentationRegression as FragmentationRegression
