from . import bound as bound
from .assessment.assess import assess as assess
from .assessment.compare import compare as compare
from .assessment.interval import interval as interval
from .assessment.own_splits import splits as splits
from .assessment.planning import plan as plan
from .build.planner import Planner as Planner
from .errors import InputError as InputError
from .experiments.simulate import simulate as simulate
from .home import SNAKEFILE as SNAKEFILE
from .tree.estimator import CVTreeClassifier as CVTreeClassifier
from .tree.estimator import CVTreeRegressor as CVTreeRegressor
from .tree.loading import load_tree as load_tree
from .tree.plots import plot_cv_curve as plot_cv_curve
from .tree.plots import plot_frontier as plot_frontier
from .tree.plots import plot_importance as plot_importance
from .tree.plots import plot_survival as plot_survival
from .tree.plots import plot_tree as plot_tree
from .tree.survival import CVTreeSurvival as CVTreeSurvival

__version__: str
