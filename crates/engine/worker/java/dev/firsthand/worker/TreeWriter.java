package dev.firsthand.worker;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Lists the nodes of one attributed source file, parents first. */
final class TreeWriter extends TreePathScanner<Void, Integer> {
  /** Firsthand refuses a file that has a node this deep. */
  private static final int MAX_DEPTH = 400;

  private final Trees trees;
  private final Symbols symbols;
  private final CompilationUnitTree unit;
  private final List<Object> nodes = new ArrayList<>();

  TreeWriter(Trees trees, Symbols symbols, CompilationUnitTree unit) {
    this.trees = trees;
    this.symbols = symbols;
    this.unit = unit;
  }

  Object write() throws IOException {
    scan(new TreePath(unit), 0);
    return Json.object("text", unit.getSourceFile().getCharContent(true), "nodes", nodes);
  }

  @Override
  public Void scan(Tree tree, Integer depth) {
    if (tree == null || depth > MAX_DEPTH) {
      return null;
    }
    long start = trees.getSourcePositions().getStartPosition(unit, tree);
    long end = trees.getSourcePositions().getEndPosition(unit, tree);
    // What javac made up has no place, though it may hold what the source says.
    if (start < 0 || end <= start) {
      return tree instanceof MethodTree ? null : super.scan(tree, depth);
    }
    TreePath path = new TreePath(getCurrentPath(), tree);
    Map<String, Object> node = Json.object("depth", depth, "start", start, "end", end);
    node.put("kind", tree.getKind().name());
    node.put("role", role(getCurrentPath().getLeaf(), tree));
    node.put("ty", symbols.number(trees.getTypeMirror(path)));
    node.put("symbol", hasSymbol(tree) ? symbols.number(trees.getElement(path)) : null);
    nodes.add(node);
    return super.scan(tree, depth + 1);
  }

  private static boolean hasSymbol(Tree tree) {
    return tree.getKind() == Tree.Kind.IDENTIFIER
        || tree instanceof MemberSelectTree
        || tree.getKind() == Tree.Kind.MEMBER_REFERENCE
        || tree instanceof NewClassTree
        || tree instanceof VariableTree
        || tree instanceof MethodTree
        || tree instanceof ClassTree;
  }

  private static String role(Tree parent, Tree child) {
    if (parent instanceof VariableTree) {
      VariableTree variable = (VariableTree) parent;
      return child == variable.getType()
          ? "Type"
          : child == variable.getInitializer() ? "Value" : "Other";
    } else if (parent instanceof AssignmentTree) {
      return child == ((AssignmentTree) parent).getVariable() ? "Target" : "Value";
    } else if (parent instanceof MethodInvocationTree) {
      MethodInvocationTree call = (MethodInvocationTree) parent;
      return child == call.getMethodSelect()
          ? "Callee"
          : call.getArguments().contains(child) ? "Argument" : "Other";
    } else if (parent instanceof NewClassTree) {
      NewClassTree creation = (NewClassTree) parent;
      return child == creation.getIdentifier()
          ? "Type"
          : creation.getArguments().contains(child) ? "Argument" : "Other";
    } else if (parent instanceof MemberSelectTree) {
      return "Qualifier";
    } else if (parent instanceof TypeCastTree) {
      return child == ((TypeCastTree) parent).getType() ? "Type" : "Operand";
    } else if (parent instanceof MethodTree) {
      MethodTree method = (MethodTree) parent;
      return child == method.getReturnType()
          ? "Type"
          : method.getParameters().contains(child)
              ? "Parameter"
              : method.getThrows().contains(child) ? "Throws" : "Other";
    } else if (parent instanceof ClassTree) {
      return child == ((ClassTree) parent).getExtendsClause() ? "Extends" : "Other";
    } else if (parent instanceof IfTree && child == ((IfTree) parent).getThenStatement()) {
      return "Then";
    } else if (parent instanceof IfTree && child == ((IfTree) parent).getElseStatement()) {
      return "Else";
    }
    // The parentheses of a statement's condition are part of its syntax.
    boolean isHead = parent instanceof StatementTree || parent.getKind().name().contains("SWITCH");
    return isHead && child.getKind() == Tree.Kind.PARENTHESIZED ? "Condition" : "Other";
  }
}
