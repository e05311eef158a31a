from .categories import category_learning as category_learning
from .paradigms import complexity as complexity
from .paradigms import edge_distance as edge_distance
from .report import Report as Report
